// Model-written. Builds the data of a blog's front page and renders it, once for each request.
#include <mustache.hpp>

using kainjow::mustache::data;
using kainjow::mustache::mustache;

static data post(int number) {
    data comments{data::type::list};
    for (int i = 0; i < 3 + number % 5; ++i) {
        data comment;
        comment.set("name", "Reader " + std::to_string(i));
        comment.set("body", "Thanks for this post, it was a great help!");
        comments.push_back(std::move(comment));
    }
    data post;
    post.set("title", "Notes on the garden, part " + std::to_string(number));
    post.set("featured", number % 4 == 0);
    post.set("comments", std::move(comments));
    return post;
}

int main() {
    mustache page{R"(<h1>{{site}}</h1>
{{#posts}}
<article class="post">
  <h2>{{title}}</h2>
  {{#featured}}<p class="featured">A featured post on {{site}}</p>{{/featured}}
  <ul class="comments">
  {{#comments}}
    {{> comment}}
  {{/comments}}
  </ul>
</article>
{{/posts}}
)"};
    for (int request = 0; request < 25; ++request) {
        data posts{data::type::list};
        for (int number = 0; number < 20; ++number) posts.push_back(post(request + number));
        data site;
        site.set("site", "A year in the garden");
        site.set("comment", "<li class=\"comment\"><h5>{{name}}</h5><p>{{body}}</p></li>\n");
        site.set("posts", std::move(posts));
        std::cout << page.render(site);
    }
}
